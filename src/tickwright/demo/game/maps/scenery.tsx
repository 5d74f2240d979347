<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="scenery" tilewidth="112" tileheight="146" tilecount="8" columns="0">
 <tile id="0">
  <image source="../art/scenery/boulder.png" width="26" height="13" />
 </tile>
 <tile id="1">
  <image source="../art/scenery/column.png" width="20" height="52" />
 </tile>
 <tile id="2">
  <image source="../art/scenery/fence.png" width="40" height="15" />
 </tile>
 <tile id="3">
  <image source="../art/scenery/bush.png" width="44" height="20" />
 </tile>
 <tile id="4">
  <image source="../art/scenery/oak.png" width="112" height="116" />
 </tile>
 <tile id="5">
  <image source="../art/scenery/tall-oak.png" width="112" height="146" />
 </tile>
 <tile id="6">
  <image source="../art/scenery/pine.png" width="60" height="104" />
 </tile>
 <tile id="7">
  <image source="../art/scenery/small-pine.png" width="60" height="70" />
 </tile>
</tileset>
