<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="ground" tilewidth="16" tileheight="16" tilecount="224" columns="16">
 <image source="../art/ground.png" width="256" height="224" />
 <tile id="8">
  <objectgroup>
   <object id="1" x="0" y="0">
    <polygon points="0,16 16,8 16,16" />
   </object>
  </objectgroup>
 </tile>
 <tile id="11">
  <objectgroup>
   <object id="1" x="0" y="0">
    <polygon points="0,8 16,0 16,16 0,16" />
   </object>
  </objectgroup>
 </tile>
 <tile id="39">
  <objectgroup>
   <object id="1" x="0" y="0">
    <polygon points="0,8 16,0 16,16 0,16" />
   </object>
  </objectgroup>
 </tile>
 <tile id="48">
  <objectgroup>
   <object id="1" x="0" y="0">
    <polygon points="0,0 16,16 0,16" />
   </object>
  </objectgroup>
 </tile>
 <tile id="52">
  <objectgroup>
   <object id="1" x="0" y="0">
    <polygon points="0,0 16,16 0,16" />
   </object>
  </objectgroup>
 </tile>
 <tile id="106">
  <objectgroup>
   <object id="1" x="0" y="0">
    <polygon points="0,0 16,8 16,16 0,16" />
   </object>
  </objectgroup>
 </tile>
 <tile id="109">
  <objectgroup>
   <object id="1" x="0" y="0">
    <polygon points="0,8 16,16 0,16" />
   </object>
  </objectgroup>
 </tile>
 <tile id="112">
  <objectgroup>
   <object id="1" x="0" y="0">
    <polygon points="0,0 16,8 16,16 0,16" />
   </object>
  </objectgroup>
 </tile>
 <tile id="178">
  <objectgroup>
   <object id="1" x="0" y="0">
    <polygon points="0,16 16,8 16,16" />
   </object>
  </objectgroup>
 </tile>
 <tile id="181">
  <objectgroup>
   <object id="1" x="0" y="0">
    <polygon points="0,8 16,0 16,16 0,16" />
   </object>
  </objectgroup>
 </tile>
 <tile id="187">
  <objectgroup>
   <object id="1" x="0" y="0">
    <polygon points="0,8 16,0 16,16 0,16" />
   </object>
  </objectgroup>
 </tile>
 <tile id="212">
  <objectgroup>
   <object id="1" x="0" y="0">
    <polygon points="0,16 16,0 16,16" />
   </object>
  </objectgroup>
 </tile>
 <tile id="214">
  <objectgroup>
   <object id="1" x="0" y="0">
    <polygon points="0,16 16,0 16,16" />
   </object>
  </objectgroup>
 </tile>
</tileset>
